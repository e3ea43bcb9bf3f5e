FROM node:22.22.3-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# The sources come later, so that this layer is kept while they change.
RUN npm pkg delete scripts.prepare && npm ci --no-audit --no-fund
COPY tsconfig.json ./
COPY scripts scripts
COPY console console
COPY src src
RUN npm run build && npm prune --omit=dev --no-audit --no-fund

# The models that the image holds. Give the same values when you run it.
ARG MEMVEIL_EMBEDDER_MODEL
ARG MEMVEIL_TAGGER
# An installation that was made with the earlier default keeps it until it is reindexed.
RUN export MEMVEIL_MODEL_DIR=/app/models && node dist/cli/main.js models pull \
    && MEMVEIL_EMBEDDER_MODEL=Xenova/all-MiniLM-L6-v2 node dist/cli/main.js models pull \
    && mkdir -p models && chmod -R a+rX models

FROM node:22.22.3-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/models models
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/memveil && install -d -o 1000 -g 1000 /data

ENV NODE_ENV=production \
    MEMVEIL_HOST=0.0.0.0 \
    MEMVEIL_DATA_DIR=/data \
    MEMVEIL_MODEL_DIR=/app/models \
    MEMVEIL_OFFLINE=1
USER 1000:1000
EXPOSE 7700
ENTRYPOINT ["memveil"]
CMD ["serve"]
