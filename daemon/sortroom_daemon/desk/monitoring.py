"""/healthz and /metrics."""

from collections.abc import Iterator

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from sortroom.index import overview
from sortroom_daemon.desk.context import Health, Room

router = APIRouter()


@router.get("/healthz", responses={503: {"description": "Intake is paused or has stopped turning."}})
async def health(pulse: Health) -> JSONResponse:
    """Needs no secret, and so gives no reason."""
    return JSONResponse({"status": "stalled"}, 503) if pulse.stalled else JSONResponse({"status": "ok"})


@router.get("/metrics", response_class=Response, dependencies=[Depends(HTTPBearer(auto_error=False))])
def metrics(room: Room, pulse: Health) -> Response:
    """For Prometheus."""

    class Figures(Collector):
        def collect(self) -> Iterator[Metric]:
            yield GaugeMetricFamily("sortroom_stalled", "1 while intake is paused or stuck.", pulse.stalled)
            placed = GaugeMetricFamily("sortroom_documents", "Documents in the index.", labels=["status"])
            for status, count in room.index.counts().items():
                placed.add_metric([status], count)
            waiting = GaugeMetricFamily("sortroom_backlog", "Work that waits.", labels=["stage"])
            for stage, count in {"inbox": pulse.waiting, **overview.backlog(room.index)}.items():
                waiting.add_metric([stage], count)
            yield from (placed, waiting)

    return Response(generate_latest(Figures()), media_type=CONTENT_TYPE_LATEST)
