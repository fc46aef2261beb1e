# Writes OUTPUT, a list of {"name", "text"} initialisers: one for each file under FOLDER that matches PATTERN.
# A fourth argument goes before each name.
function(echolux_embed FOLDER PATTERN OUTPUT)
    file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${FOLDER} ${FOLDER}/${PATTERN})
    set(entries "")
    foreach(name IN LISTS names)
        file(READ ${FOLDER}/${name} text)
        string(APPEND entries "{\"${ARGN}${name}\", R\"embedded(${text})embedded\"},\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${FOLDER}/${name})
    endforeach()
    file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "@entries@" @ONLY)
endfunction()

# Compiles the bytes of FILE into TARGET, as the C variables NAME and NAME_size.
function(echolux_embed_bytes TARGET NAME FILE)
    file(READ ${FILE} digits HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes ${digits})
    file(CONFIGURE OUTPUT ${NAME}.c @ONLY CONTENT [[
const unsigned char @NAME@[] = "@bytes@";
const long @NAME@_size = sizeof(@NAME@) - 1;
]])
    target_sources(${TARGET} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${NAME}.c)
endfunction()
