from tests.manual.stand_ins.local_models import on_the_cpu

__all__ = ["on_the_cpu"]
