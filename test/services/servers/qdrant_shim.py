"""Qdrant's own engine behind as much of its REST API as memveil uses.

Each body is validated by qdrant-client's models. Whatever is valid and not translated here is refused, and so are
a write that does not wait and a filter on a field with no index.
"""

import json
import re
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import qdrant_edge as edge
from pydantic import BaseModel
from qdrant_client.http import models

Json = dict[str, Any]
# This key may write to collections, but neither make nor delete one.
POINTS_KEY = "points-only"
COMPLETED = {"operation_id": 0, "status": "completed"}


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def only(body: Json, *known: str) -> Json:
    if unknown := set(body) - set(known):
        raise Refusal(400, f"The shim does not translate {sorted(unknown)}")
    return body


def checked(model: type[BaseModel], body: Json, *known: str) -> Json:
    model.model_validate(body)
    return only(body, *known)


class Collection:
    def __init__(self, folder: Path, request: Json | None = None) -> None:
        self.folder = folder
        if request is None:
            self.request = json.loads((folder / "request.json").read_text())
            self.shard = edge.EdgeShard.load(str(folder / "shard"))
            return
        vectors, hnsw = only(request["vectors"], "size", "distance"), request.get("hnsw_config", {"m": 16})
        config = edge.EdgeConfig(
            vectors=edge.EdgeVectorParams(vectors["size"], getattr(edge.Distance, vectors["distance"])),
            hnsw_config=edge.HnswIndexConfig(ef_construct=100, full_scan_threshold=10_000, **hnsw),
        )
        (folder / "shard").mkdir(parents=True)
        (folder / "request.json").write_text(json.dumps(request))
        self.request, self.shard = request, edge.EdgeShard.create(str(folder / "shard"), config)

    def filter(self, body: Json) -> edge.Filter:
        indexed = {str(key) for key in self.shard.info().payload_schema}
        clauses = only(body, "must", "must_not").items()
        return edge.Filter(**{name: [self.condition(item, indexed) for item in items] for name, items in clauses})

    @staticmethod
    def condition(body: Json, indexed: set[str]) -> edge.FieldCondition | edge.HasIdCondition:
        if "has_id" in body:
            return edge.HasIdCondition(set(only(body, "has_id")["has_id"]))
        if only(body, "key", "match", "range")["key"] not in indexed:
            raise Refusal(400, f"Index required but not found for {body['key']}")
        return edge.FieldCondition(
            body["key"],
            match=edge.MatchValue(**body["match"]) if "match" in body else None,
            range=edge.RangeFloat(**body["range"]) if "range" in body else None,
        )

    def update(self, operation: edge.UpdateOperation) -> Json:
        self.shard.update(operation)
        return COMPLETED

    def describe(self, _body: Json) -> Json:
        params = {"shard_number": 1, "replication_factor": 1, "write_consistency_factor": 1} | self.request
        return {
            "points_count": self.shard.count(edge.CountRequest()),
            "config": {"hnsw_config": params.pop("hnsw_config", None), "params": params},
            "payload_schema": {
                str(key): {"params": {"is_tenant": getattr(index.params, "is_tenant", None)}}
                for key, index in self.shard.info().payload_schema.items()
            },
        }

    def create_index(self, body: Json) -> Json:
        schema = dict(checked(models.CreateFieldIndex, body, "field_name", "field_schema")["field_schema"])
        params = {"keyword": edge.KeywordIndexParams, "integer": edge.IntegerIndexParams}[schema.pop("type")]
        return self.update(edge.UpdateOperation.create_field_index(body["field_name"], params(**schema)))

    def upsert(self, body: Json) -> Json:
        points = checked(models.PointsList, body, "points")["points"]
        return self.update(edge.UpdateOperation.upsert_points([edge.Point(**point) for point in points]))

    def delete(self, body: Json) -> Json:
        selected = self.filter(checked(models.FilterSelector, body, "filter")["filter"])
        return self.update(edge.UpdateOperation.delete_points_by_filter(selected))

    def count(self, body: Json) -> Json:
        checked(models.CountRequest, body, "filter", "exact")
        return {"count": self.shard.count(edge.CountRequest(body["exact"], self.filter(body["filter"])))}

    def retrieve(self, body: Json) -> list[Json]:
        checked(models.PointRequest, body, "ids", "with_payload")
        found = self.shard.retrieve(body["ids"], body["with_payload"], False)
        return [{"id": str(point.id), "payload": point.payload} for point in found]

    def query(self, body: Json) -> Json:
        checked(models.QueryRequest, body, "query", "filter", "limit", "with_payload")
        request = edge.QueryRequest(
            body["limit"],
            query=edge.Query.Nearest(body["query"]),
            filter=self.filter(body["filter"]),
            with_payload=body["with_payload"],
        )
        return {"points": [{"id": str(p.id), "score": p.score, "payload": p.payload} for p in self.shard.query(request)]}

    def scroll(self, body: Json) -> Json:
        checked(models.ScrollRequest, body, "limit", "with_payload", "with_vector")
        points, following = self.shard.scroll(edge.ScrollRequest(**body))
        rows = [{"id": str(point.id), "payload": point.payload, "vector": point.vector} for point in points]
        return {"points": rows, "next_page_offset": following and str(following)}


WRITES: dict[str, Callable[[Collection, Json], Any]] = {
    "PUT /index": Collection.create_index,
    "PUT /points": Collection.upsert,
    "POST /points/delete": Collection.delete,
}
READS: dict[str, Callable[[Collection, Json], Any]] = {
    "GET ": Collection.describe,
    "POST /points": Collection.retrieve,
    "POST /points/count": Collection.count,
    "POST /points/query": Collection.query,
    "POST /points/scroll": Collection.scroll,
}

collections = {folder.name: Collection(folder) for folder in Path().iterdir()}
one_at_a_time = threading.Lock()


def answer(method: str, target: str, body: Json) -> Any:
    url = urlsplit(target)
    if not (path := re.fullmatch(r"/collections/([\w-]+)(/.*)?", url.path)):
        raise Refusal(400, "The shim does not translate this path")
    name, route = path[1], f"{method} {path[2] or ''}"

    if route == "GET /exists":
        return {"exists": name in collections}
    if route == "PUT ":
        sharding = ("shard_number", "replication_factor", "write_consistency_factor")
        checked(models.CreateCollection, body, "vectors", "hnsw_config", *sharding)
        if name in collections:
            raise Refusal(409, f"Collection {name} already exists")
        collections[name] = Collection(Path(name), body)
        return True
    if route == "DELETE ":
        if dropped := collections.pop(name, None):
            dropped.shard.close()
            shutil.rmtree(dropped.folder)
        return dropped is not None
    if name not in collections:
        raise Refusal(404, f"Collection {name} doesn't exist")
    if route in WRITES and parse_qs(url.query) == {"wait": ["true"]}:
        return WRITES[route](collections[name], body)
    if route in READS and not url.query:
        return READS[route](collections[name], body)
    raise Refusal(400, f"The shim does not translate {route}?{url.query}")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        try:
            key = self.headers.get("api-key")
            if key not in (sys.argv[2], POINTS_KEY):
                raise Refusal(401, "Invalid api-key")
            if key == POINTS_KEY and self.command != "GET" and re.fullmatch(r"/collections/[\w-]+", self.path):
                raise Refusal(403, "Forbidden: Global access is required")
            with one_at_a_time:
                status, reply = 200, {"status": "ok", "result": answer(self.command, self.path, json.loads(body or "{}"))}
        except Exception as error:  # noqa: BLE001 - the engine raises plain exceptions for bad input.
            status, reply = getattr(error, "status", 400), {"status": {"error": str(error)}}
        data = json.dumps(reply).encode()
        self.send_response_only(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_DELETE = serve


def shut_down(*_: object) -> None:
    one_at_a_time.acquire()
    for collection in collections.values():
        collection.shard.flush()
    sys.exit()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, shut_down)
    ThreadingHTTPServer.request_queue_size = 128
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print("Listening", flush=True)
    server.serve_forever()
