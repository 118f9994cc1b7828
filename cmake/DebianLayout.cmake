# Run by CPack on the staged files: Debian compresses man pages, and has its own folder for zsh.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/rehome.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
