# Publishes compose's stores on loopback, so that the test suites can be aimed at them.
services:
  ledger: { networks: [default], ports: ['127.0.0.1:5432:5432'] }
  neo4j: { networks: [default], ports: ['127.0.0.1:7687:7687'] }
  qdrant: { networks: [default], ports: ['127.0.0.1:6333:6333'] }
  redis: { networks: [default], ports: ['127.0.0.1:6379:6379'] }
