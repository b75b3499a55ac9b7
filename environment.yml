# The toolchain and libraries that ./run installs into .env.
name: triptych
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cuda-version=13.0
  - cuda-nvcc=13.0
  - cuda-cudart-static=13.0
  - cuda-cudart-dev=13.0
  - cuda-cccl=13.0
  - cmake=4
  - ninja=1.13
  - ccache=4
  - pkg-config=0.29
  - patchelf=0.19
  # Rendering
  - embree=4.4
  - tbb-devel
  - libhwy=1
  - glm=1.0  - meshoptimizer=1.0
  - openimagedenoise=2
  # Files
  - simdjson=4
  - nlohmann_json=3.12
  - fast_float=8
  - draco=1.5
  - assimp=6.0
  - libpng=1.6
  - libjpeg-turbo=3
  - libwebp-base=1.6
  - openexr=3.4
  - zlib=1.3
  # Window
  - glfw=3.5
  - glad=0.1.36
  - imgui=1.92
  - implot=0.17
  - libgl-devel=1.7
  - font-ttf-ibm-plex-sans=1.1
  # Command line, text and tests
  - cli11=2
  - fmt=12
  - gtest=1
  - xorg-libx11=1
  - xorg-xorgproto
