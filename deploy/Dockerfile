# From the repository's root: docker build -f deploy/Dockerfile -t burrow .
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
ENV NODE_ENV=production
# Without this, glibc keeps the memory of large requests after they have ended.
ENV MALLOC_MMAP_THRESHOLD_=1048576
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/examples /app/examples
COPY --from=build /app/docs /app/docs
RUN ln -s /app/dist/cli/main.js /usr/local/bin/burrow && install -d -m 700 -o node -g node /data/burrow-data \
    && chown node:node /data
USER node
# Every command's default folder, ./burrow-data, is then on the volume.
WORKDIR /data
VOLUME /data
EXPOSE 5000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:5000/healthz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["burrow"]
CMD ["start", "--host", "0.0.0.0", "--port", "5000"]
