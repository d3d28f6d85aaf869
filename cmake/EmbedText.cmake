# embed_text(TARGET SYMBOL FILE...): gives TARGET `const unsigned char SYMBOL[]`, which holds the
# files one after another and then a NUL. The build runs this same file as a script to write it.

if(CMAKE_SCRIPT_MODE_FILE)
  set(bytes "")
  foreach(file ${FILES})
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1,\n" digits "${digits}")
    string(APPEND bytes "${digits}")
  endforeach()
  file(WRITE ${OUTPUT} "const unsigned char ${SYMBOL}[] = {\n${bytes}0};\n")
  return()
endif()

function(embed_text target symbol)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} VERBATIM
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DOUTPUT=${output} "-DFILES=${ARGN}"
                             -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  target_sources(${target} PRIVATE ${output})
endfunction()
