# Run as a script: writes OUTPUT, a C file that holds a digest of the files that LIST names.
file(STRINGS ${LIST} files ENCODING UTF-8)
foreach(file ${files})
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
file(WRITE ${OUTPUT} "const char mx_code_digest[] = \"${digest}\";\n")
