FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/d6table && /opt/d6table/bin/pip install --no-cache-dir .

FROM python:3.13-slim
RUN useradd --system --uid 8766 d6table && install -d -o d6table -m 700 /data
COPY --from=build /opt/d6table /opt/d6table
# A container's output goes to logs, so it prints no links. `d6table table links` does.
ENV PATH=/opt/d6table/bin:$PATH D6TABLE_HOST=0.0.0.0 D6TABLE_PORT=8766 D6TABLE_STORE=/data/d6table.db D6TABLE_LINKS=0
USER 8766
VOLUME /data
EXPOSE 8766
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['D6TABLE_PORT'])); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
CMD ["d6table", "serve"]
