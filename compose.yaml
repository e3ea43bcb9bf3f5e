# memveil on its production stores. Every secret comes from .env: see docs/deploying.md.
name: memveil

x-store: &store
  restart: unless-stopped
  networks: [stores]

x-checks: &checks
  interval: 5s
  timeout: 10s
  retries: 12
  start_period: 60s

x-postgres: &postgres
  <<: *store
  image: postgres:18.6-bookworm
  healthcheck:
    <<: *checks
    # Over TCP, because the server that sets up a new volume listens only on a socket.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=memveil]

services:
  memveil:
    build: .
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s
    networks: [default, stores]
    ports: ['${PUBLISH_ON:-127.0.0.1:7700}:7700']
    environment:
      MEMVEIL_API_KEY: ${MEMVEIL_API_KEY:?set it in .env}
      MEMVEIL_MASTER_KEY: ${MEMVEIL_MASTER_KEY:?set it in .env}
      # If you accept JWTs, one that names no user is refused.
      MEMVEIL_JWT_REQUIRE_USER: '1'
      MEMVEIL_LEDGER_URL: postgres://memveil:${LEDGER_PASSWORD:?set it in .env}@ledger:5432/memveil
      MEMVEIL_KEYS_URL: postgres://memveil:${KEYS_PASSWORD:?set it in .env}@keys:5432/memveil
      MEMVEIL_GRAPH_URL: bolt://neo4j:${NEO4J_PASSWORD:?set it in .env}@neo4j:7687
      MEMVEIL_VECTOR_URL: http://:${QDRANT_API_KEY:?set it in .env}@qdrant:6333
      MEMVEIL_CACHE_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    depends_on:
      ledger: { condition: service_healthy }
      keys: { condition: service_healthy }
      neo4j: { condition: service_healthy }
      qdrant: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:7700/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  ledger:
    <<: *postgres
    environment:
      POSTGRES_USER: memveil
      POSTGRES_PASSWORD: ${LEDGER_PASSWORD:?set it in .env}
    volumes: [ledger:/var/lib/postgresql]

  # A server of its own, so that a copy of the ledger's volume holds no keys.
  keys:
    <<: *postgres
    environment:
      POSTGRES_USER: memveil
      POSTGRES_PASSWORD: ${KEYS_PASSWORD:?set it in .env}
    volumes: [keys:/var/lib/postgresql]

  neo4j:
    <<: *store
    image: neo4j:5.26.30-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it in .env}
      NEO4J_dbms_usage__report_enabled: 'false'
      NEO4J_client_allow__telemetry: 'false'
      NEO4J_server_bolt_telemetry_enabled: 'false'
      NEO4J_server_http_enabled: 'false'
    volumes: [neo4j:/data]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'cypher-shell -u neo4j -p "$${NEO4J_AUTH#*/}" "RETURN 1"']

  qdrant:
    <<: *store
    image: qdrant/qdrant:v1.19.2
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?set it in .env}
      QDRANT__TELEMETRY_DISABLED: 'true'
    volumes: [qdrant:/qdrant/storage]
    healthcheck:
      <<: *checks
      # The image has no HTTP client.
      test: [CMD, bash, -c, ': < /dev/tcp/127.0.0.1/6333']

  # It writes nothing to disk: whatever it holds can be made again.
  redis:
    <<: *store
    image: redis:8.8.0
    command:
      - --requirepass
      - ${REDIS_PASSWORD:?set it in .env}
      - --save
      - ''
      - --maxmemory
      - 256mb
      - --maxmemory-policy
      - allkeys-lru
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, redis-cli ping | grep PONG]

networks:
  stores: { internal: true }

volumes:
  ledger:
  keys:
  neo4j:
  qdrant:
