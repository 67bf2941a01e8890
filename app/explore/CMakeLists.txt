hydrate_library(explore hydrate_app)
