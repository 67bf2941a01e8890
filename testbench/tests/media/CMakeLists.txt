hydrate_tests(media hydrate_media)
