AC_PREREQ([2.69])
AC_INIT([kticks], [0.3.0])
AC_CONFIG_SRCDIR([src/commands/main.c])
AC_CONFIG_AUX_DIR([.aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects parallel-tests -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S
AC_SYS_LARGEFILE

AC_ARG_ENABLE([readprofile-link],
	[AS_HELP_STRING([--enable-readprofile-link],
		[install a link named readprofile, in place of the one from util-linux])])
AM_CONDITIONAL([READPROFILE_LINK], [test "x$enable_readprofile_link" = xyes])

AC_ARG_ENABLE([small],
	[AS_HELP_STRING([--enable-small],
		[build only what must run on the target: check, report, save, log, reset, enable
		 and readprofile])])
AM_CONDITIONAL([SMALL], [test "x$enable_small" = xyes])

dnl Only the tests need cmocka, so a build without it is not an error.
have_cmocka=no
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [have_cmocka=yes])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
