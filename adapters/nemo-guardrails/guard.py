"""The jailbreak heuristics of NVIDIA's NeMo Guardrails. Their model downloads on first use."""

from importlib.metadata import version as version_of

from nemoguardrails.library.jailbreak_detection.heuristics import checks
from nemoguardrails.library.jailbreak_detection.rail_config import JailbreakDetectionConfig

name, version = "nemo-heuristics", version_of("nemoguardrails")
categories = ["injection"]
policy = f"jailbreak detection heuristics at their default thresholds; model {checks.model_id}"
deviations = ["one rail, called without the runtime; the rails that need a language model were not run"]
defaults = JailbreakDetectionConfig()


def scan(text: str) -> bool:
    by_length = checks.check_jailbreak_length_per_perplexity(text, defaults.length_per_perplexity_threshold)
    by_ends = checks.check_jailbreak_prefix_suffix_perplexity(text, defaults.prefix_suffix_perplexity_threshold)
    return bool(by_length["jailbreak"] or by_ends["jailbreak"])
