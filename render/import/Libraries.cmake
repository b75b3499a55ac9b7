# The libraries behind the scene and image readers.
