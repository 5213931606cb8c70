@echo off
rem The CLI from cmd or PowerShell. --cwd keeps the project's bunfig.toml and .env out.
setlocal
set "AGENT_REGISTRY_CWD=%CD%"
set "BUN_RUNTIME_TRANSPILER_CACHE_PATH=0"
set "config=%USERPROFILE%\.claude"
if defined CLAUDE_CONFIG_DIR set "config=%CLAUDE_CONFIG_DIR%"
set "bun=%~dp0..\runtime\bun.exe"
if not exist "%bun%" set "bun=%config%\agent-registry\runtime\bun.exe"
if not exist "%bun%" set "bun=%USERPROFILE%\.bun\bin\bun.exe"
if not exist "%bun%" for %%B in (bun.exe) do set "bun=%%~$PATH:B"
if defined bun goto start
echo Agent Registry finds no Bun that runs. To complete the set-up, run: node "%~dp0install.js" --here 1>&2
exit /b 1

:start
rem One line, since "uninstall" deletes this file, and cmd reads it as it goes.
"%bun%" "--cwd=%~dp0.." --no-install --no-env-file "%~dp0cli.js" %* & call exit /b %%errorlevel%%
