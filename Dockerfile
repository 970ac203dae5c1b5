FROM python:3.11-slim

# PyTorch's default build brings several GB of CUDA. Name an index of its CPU builds here to leave that out.
ARG PIP_EXTRA_INDEX_URL
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml constraints.txt README.md LICENSE /source/
COPY cashops /source/cashops
RUN pip install --no-cache-dir --constraint /source/constraints.txt "/source[cluster,connectors]" && rm -r /source

RUN useradd --uid 1000 --create-home cashops && install --directory --owner cashops /project
USER cashops
WORKDIR /project
VOLUME /project
EXPOSE 8080
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/readyz')"]
ENTRYPOINT ["cashops"]
CMD ["up", "--host", "0.0.0.0"]
