# The program (component "program"), and the renderer as a CMake package (component "development"):
#   find_package(Triptych) and link Triptych::render.
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(run_path $ORIGIN/${to_libraries})
if(DEFINED ENV{CONDA_PREFIX})
    list(APPEND run_path $ENV{CONDA_PREFIX}/lib)  # Where the other libraries stay.
endif()
set_target_properties(triptych triptych_render PROPERTIES INSTALL_RPATH "${run_path}")
install(TARGETS triptych COMPONENT program)
if(TRIPTYCH_VIEWER)
    set_target_properties(triptych_window PROPERTIES INSTALL_RPATH "${run_path}")
    install(TARGETS triptych_window LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT program)
endif()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/triptych COMPONENT program)

set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/triptych)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Triptych)
set_target_properties(triptych_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(triptych_render PROPERTIES EXPORT_NAME render)
target_compile_features(triptych_headers INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
install(TARGETS triptych_headers triptych_render EXPORT Triptych COMPONENT program
    INCLUDES DESTINATION ${header_folder})
install(DIRECTORY kernels render scenes DESTINATION ${header_folder} COMPONENT development
    FILES_MATCHING PATTERN *.h)
install(EXPORT Triptych NAMESPACE Triptych:: FILE TriptychTargets.cmake
    DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(TriptychConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/TriptychConfig.cmake ${PROJECT_BINARY_DIR}/TriptychConfigVersion.cmake
    DESTINATION ${package_folder} COMPONENT development)
