include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/microexpr)
install(TARGETS microexpr EXPORT microexpr INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES core/include/microexpr.h TYPE INCLUDE)
install(FILES LICENSE THIRD_PARTY_NOTICES.md TYPE DOC)
install(EXPORT microexpr NAMESPACE microexpr:: FILE microexprConfig.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(microexprConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/microexprConfigVersion.cmake DESTINATION ${package_folder})
if(MX_PROGRAM)
  install(TARGETS mx_program)
endif()
