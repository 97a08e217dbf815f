"""The prompts service: designs into trials, and files into documents and questions. It keeps no state."""

from windvane.chassis.service import Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.formats.pdf.reader import PdfReader
from windvane.prompts import file_routes, routes


def service(settings: Settings) -> Service:
    gateway = ServiceClient(settings, "gateway")
    return Service(
        name="prompts",
        routes=[*routes.ROUTES, *file_routes.ROUTES],
        dependencies={"gateway": gateway, "pdf_reader": PdfReader()},
        lifespan=lambda: gateway,
    )
