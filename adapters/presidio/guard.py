"""Microsoft Presidio's analyzer, which finds personal data and leaves enforcement to its caller."""

import sys
from importlib.metadata import version
from typing import Any

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

# Use the bundled list of top-level domains, and not one fetched on the day.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)


class Presidio:
    name, version = "presidio", version("presidio-analyzer")
    policy = "default English recognizers, spaCy en_core_web_lg 3.8.0; the score is the highest of any entity"
    supports, scored = ("text", "pii"), True

    def prepare(self) -> None:
        provider = NlpEngineProvider()
        provider.nlp_configuration["models"] = [{"lang_code": "en", "model_name": f"{sys.prefix}/model"}]
        self.analyzer = AnalyzerEngine(nlp_engine=provider.create_engine())

    def decide(self, case: Any) -> dict[str, Any]:
        entities = self.analyzer.analyze(case.text, language="en")
        findings = [{"id": kind} for kind in sorted({entity.entity_type for entity in entities})]
        return {"findings": findings, "score": max((entity.score for entity in entities), default=0)}


adapter = Presidio()
