include(GNUInstallDirs)

install(TARGETS jlaunch)
install(FILES packaging/jlaunch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completions/jlaunch.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME jlaunch)
install(FILES packaging/completions/jlaunch.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _jlaunch)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
