repo:
  namespace: anole
  api: v2.0
