"""Runs Presidio over sets of texts: JSON {models, sets} on standard input, spans and times on standard output.

A set's name says its language, as wiki-de does. One with no model is read with the English one.
"""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

# Its e-mail recognizer would otherwise fetch the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

# Not direct identifiers, so masking them would only cost Presidio precision.
LEFT_OUT = {"DATE_TIME", "NRP", "URL", "ORGANIZATION"}


def utf16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def main() -> None:
    given = json.load(sys.stdin)
    provider = NlpEngineProvider()
    provider.nlp_configuration["models"] = [
        {"lang_code": language, "model_name": model} for language, model in given["models"].items()
    ]
    engine = AnalyzerEngine(nlp_engine=provider.create_engine(), supported_languages=list(given["models"]))
    results = {}
    for name, texts in given["sets"].items():
        language = next((word for word in name.split("-") if word in given["models"]), "en")
        entities = [entity for entity in engine.get_supported_entities(language) if entity not in LEFT_OUT]
        engine.analyze("Warm up with Anna at anna@example.org", language=language, entities=entities)
        start = time.perf_counter()
        found = [engine.analyze(text, language=language, entities=entities) for text in texts]
        seconds = time.perf_counter() - start
        spans = [
            [{"start": utf16(text, s.start), "end": utf16(text, s.end), "type": s.entity_type} for s in own]
            for text, own in zip(texts, found)
        ]
        results[name] = {"spans": spans, "ms": seconds * 1000}
    json.dump(results, sys.stdout)


main()
