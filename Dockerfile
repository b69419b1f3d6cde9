FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/firestep \
    && /opt/firestep/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim-bookworm
# PDFs need Pango.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home firestep \
    && install -d -m 700 -o firestep /data
COPY --from=build /opt/firestep /opt/firestep
ENV PATH=/opt/firestep/bin:$PATH FIRESTEP_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/health')"]
CMD ["firestep", "serve", "--host", "0.0.0.0", "--no-browser"]
