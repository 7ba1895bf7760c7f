from tests.manual.stand_ins.fields import the_studies_load

__all__ = ["the_studies_load"]
