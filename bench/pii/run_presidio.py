"""Runs Presidio over sets of texts: JSON {name: [text]} on standard input, spans and seconds on standard output."""

import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine

# Its e-mail recognizer would otherwise fetch the public suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

# Not direct identifiers, so masking them would only cost Presidio precision.
LEFT_OUT = {"DATE_TIME", "NRP", "URL", "ORGANIZATION"}


def utf16(text: str, offset: int) -> int:
    return len(text[:offset].encode("utf-16-le")) // 2


def main() -> None:
    engine = AnalyzerEngine()
    entities = [entity for entity in engine.get_supported_entities("en") if entity not in LEFT_OUT]
    engine.analyze("Warm up with Anna at anna@example.org", language="en", entities=entities)
    results = {}
    for name, texts in json.load(sys.stdin).items():
        start = time.perf_counter()
        found = [engine.analyze(text, language="en", entities=entities) for text in texts]
        seconds = time.perf_counter() - start
        spans = [
            [{"start": utf16(text, s.start), "end": utf16(text, s.end), "type": s.entity_type} for s in own]
            for text, own in zip(texts, found)
        ]
        results[name] = {"spans": spans, "ms": seconds * 1000}
    json.dump(results, sys.stdout)


main()
