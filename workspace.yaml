load_from:
  - python_module:
      module_name: cashops.definitions
      location_name: cashops
