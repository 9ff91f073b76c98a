"""The sample wikis that `dialex demo` reads. They are model-written."""
