# Writes the definitions for index/cache/versions.h.
# usage: cmake -DROOT=FOLDER -DSOURCES=FILE -DOUTPUT=FILE -P HashSources.cmake
# SOURCES lists paths under ROOT, one a line. ROOT itself is not hashed, so all checkouts agree.
cmake_minimum_required(VERSION 3.25)

file(STRINGS ${SOURCES} paths)
set(entries)
foreach(path IN LISTS paths)
  file(SHA256 ${ROOT}/${path} content)
  list(APPEND entries "${path} ${content}")
endforeach()

# Sets `name` to a 64-bit hash of the names and contents of the files whose paths match.
function(hash_sources name regex)
  list(FILTER entries INCLUDE REGEX ${regex})
  string(SHA256 hash "${entries}")
  string(SUBSTRING ${hash} 0 16 hash)
  set(${name} 0x${hash} PARENT_SCOPE)
endfunction()

hash_sources(index "^(support|index)/")
hash_sources(retrieval "^(support|index|retrieval)/")
hash_sources(program ".")

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "index/cache/versions.h"

rehome::Hash rehome::indexVersion() { return ${index}; }
rehome::Hash rehome::retrievalVersion() { return ${retrieval}; }
rehome::Hash rehome::programVersion() { return ${program}; }
]])
