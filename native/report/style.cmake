# Builds style.css into the program as mx_page_style.
set(style_file ${CMAKE_CURRENT_LIST_DIR}/style.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${style_file})
file(READ ${style_file} style_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," style_bytes ${style_bytes})
file(CONFIGURE OUTPUT style.c CONTENT "const unsigned char mx_page_style[] = {${style_bytes} 0};\n")
target_sources(mx_native PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/style.c)
