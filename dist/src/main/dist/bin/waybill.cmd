@echo off
rem Starts Waybill. Honours JAVA_HOME and WAYBILL_JAVA_OPTS.
setlocal
set "WAYBILL_LIB=%~dp0..\lib"
set "WAYBILL_JAVA=java"
if defined JAVA_HOME set "WAYBILL_JAVA=%JAVA_HOME%\bin\java"
"%WAYBILL_JAVA%" "@%WAYBILL_LIB%\java.options" %WAYBILL_JAVA_OPTS% -cp "%WAYBILL_LIB%\*" dev.waybill.cli.Main %*
exit /b %ERRORLEVEL%
