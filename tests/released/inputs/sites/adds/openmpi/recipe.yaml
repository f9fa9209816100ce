features:
  profiler: {summary: The site's profiler., default: true, adds: [profiler]}
