# A module and not a file: the package's folder on sys.path would shadow the standard library's `platform`.
load_from:
  - python_module:
      module_name: biaswatch.definitions
      location_name: biaswatch
