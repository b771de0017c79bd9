// Products that ship no types of their own.
declare module "llm_guardrail";
