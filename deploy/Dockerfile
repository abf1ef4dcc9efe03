# From the repository's root: docker build --file deploy/Dockerfile --tag trainathon .
FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# For a GPU worker, give https://pypi.org/simple, whose torch brings CUDA with it.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
WORKDIR /source
RUN python -m venv /opt/trainathon
ENV PATH=/opt/trainathon/bin:$PATH

# Libraries come before the source, so that an upgrade of the hub alone keeps their layers.
COPY requirements.lock pyproject.toml ./
RUN pip install --no-deps --index-url "$TORCH_INDEX" --constraint requirements.lock torch
RUN python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > needs.txt \
    && pip install --constraint requirements.lock --requirement needs.txt
COPY . .
RUN pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.11-slim-bookworm
# The wheels of rasterio and osmium expect the system's expat.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home trainathon \
    && install --directory --owner trainathon --mode 700 /data /weights /backups
COPY --from=build /opt/trainathon /opt/trainathon
ENV PATH=/opt/trainathon/bin:$PATH TRAINATHON_DATA_DIR=/data HF_HOME=/weights PYTHONUNBUFFERED=1
RUN --mount=from=build,source=/wheels,target=/wheels pip install --no-cache-dir --no-deps /wheels/*.whl

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["trainathon"]
CMD ["serve", "--host", "0.0.0.0"]
