# One image for the UI and for both kinds of worker. Build it from the top of the clone.
FROM python:3.11-slim-bookworm AS build

# For a dependency that has no wheel for this processor.
RUN apt-get update && apt-get install --yes --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/venv
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source

# torch brings gigabytes of CUDA libraries, so it has a layer that a change to biaswatch does not touch.
COPY requirements.lock ./
RUN /opt/venv/bin/pip install --constraint requirements.lock torch

COPY pyproject.toml README.md LICENSE ./
COPY biaswatch biaswatch
RUN /opt/venv/bin/pip install --constraint requirements.lock ".[cluster]"


FROM python:3.11-slim-bookworm

# The owner of the shared home.
ARG OWNER_UID=1000
ARG OWNER_GID=1000
RUN test "$OWNER_UID" -ne 0 \
    && groupadd --non-unique --gid "$OWNER_GID" biaswatch \
    && useradd --uid "$OWNER_UID" --gid "$OWNER_GID" --create-home biaswatch \
    && install --directory --owner biaswatch --group biaswatch /home/biaswatch/.cache

COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH NUMBA_CACHE_DIR=/home/biaswatch/.cache/numba PYTHONUNBUFFERED=1
USER biaswatch
WORKDIR /home/biaswatch
CMD ["biaswatch", "--help"]
