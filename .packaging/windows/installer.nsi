; SOM-Wizard-Setup.exe. `build` defines WORK, VERSION, PYTHON, SIZE_KB, OUTPUT and perhaps FAST.
Target amd64-unicode
!ifdef FAST
    SetCompressor zlib
!else
    SetCompressor /SOLID lzma
    SetCompressorDictSize 64
!endif
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\SOMWizard"
!define PROJECT_TYPE "SOMWizard.Project"
!define PROGRAM "$INSTDIR\bin\somwizard-gui.exe"
!define SHORTCUT "$SMPROGRAMS\SOM Wizard.lnk"
!define WINDOWS_10_1809 17763 ; the oldest that Qt 6 runs on

Name "SOM Wizard"
BrandingText "SOM Wizard ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\SOM Wizard"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "SOM Wizard"
VIAddVersionKey /LANG=0 FileDescription "SOM Wizard Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!define MUI_ICON "${WORK}/app.ico"
!define MUI_UNICON "${WORK}/app.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${WORK}/side.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; Windows' own language chooses among these. The Russian and Czech texts below are model-made.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian
!insertmacro MUI_LANGUAGE Czech
LangString Welcome ${LANG_ENGLISH} "SOM Wizard finds the clusters in a spreadsheet.$\n$\nIt will be installed for you alone, and needs no administrator. An earlier version is replaced; your projects and settings stay."
LangString Welcome ${LANG_RUSSIAN} "SOM Wizard находит кластеры в таблице.$\n$\nПрограмма будет установлена только для вас, права администратора не нужны. Прежняя версия будет заменена; ваши проекты и настройки сохранятся."
LangString Welcome ${LANG_CZECH} "SOM Wizard hledá shluky v tabulce.$\n$\nProgram se nainstaluje jen pro vás a nepotřebuje práva správce. Starší verze bude nahrazena; vaše projekty a nastavení zůstanou."
LangString StillOpen ${LANG_ENGLISH} "SOM Wizard is open. Save your work, close it, and try again."
LangString StillOpen ${LANG_RUSSIAN} "Программа SOM Wizard открыта. Сохраните работу, закройте её и повторите попытку."
LangString StillOpen ${LANG_CZECH} "SOM Wizard je spuštěn. Uložte práci, zavřete jej a zkuste to znovu."
LangString OldWindows ${LANG_ENGLISH} "SOM Wizard needs Windows 10 (version 1809) or later."
LangString OldWindows ${LANG_RUSSIAN} "Для SOM Wizard нужна Windows 10 (версия 1809) или новее."
LangString OldWindows ${LANG_CZECH} "SOM Wizard vyžaduje Windows 10 (verze 1809) nebo novější."
LangString Project ${LANG_ENGLISH} "SOM Wizard project"
LangString Project ${LANG_RUSSIAN} "Проект SOM Wizard"
LangString Project ${LANG_CZECH} "Projekt SOM Wizard"

; A library that is loaded cannot be opened for writing. Every process of ours loads this one.
!macro WaitUntilClosed
    ${DoWhile} ${FileExists} "$INSTDIR\python\${PYTHON}.dll"
        ClearErrors
        FileOpen $0 "$INSTDIR\python\${PYTHON}.dll" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
            SetErrorLevel 2
            Quit
        ${EndIf}
    ${Loop}
!macroend

; Edits PATH, and tells Explorer of that and of the file type.
!macro Announce verb
    ExecWait '"$INSTDIR\python\pythonw.exe" "$INSTDIR\python\search_path.py" ${verb} "$INSTDIR\bin"'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} ${WINDOWS_10_1809}
        MessageBox MB_ICONSTOP "$(OldWindows)" /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro WaitUntilClosed
    ; Only the earlier version knows which files are its own.
    ${If} ${FileExists} "$INSTDIR\Uninstall.exe"
    ${AndIf} ${FileExists} "$INSTDIR\bin\somwizard.exe"
        ExecWait '"$INSTDIR\Uninstall.exe" /S _?=$INSTDIR' $0
        ${If} $0 == 2 ; it is open, on another version of Python
            Abort "$(StillOpen)"
        ${EndIf}
    ${EndIf}

    SetDetailsPrint textonly
    !include "${WORK}/install.nsh"

    ; The uninstaller lies at the archive's end. Written first, it would hold the progress bar at zero.
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "SOM Wizard"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1

    SetOutPath "$PROFILE" ; the shortcut's working folder
    CreateShortcut "${SHORTCUT}" "${PROGRAM}"
    WriteRegStr HKCU "Software\Classes\.somw" "" "${PROJECT_TYPE}"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}" "" "$(Project)"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "Software\Classes\${PROJECT_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
    !insertmacro Announce add
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed
    Delete "${SHORTCUT}"
    ReadRegStr $0 HKCU "Software\Classes\.somw" ""
    ${If} $0 == "${PROJECT_TYPE}"
        DeleteRegKey HKCU "Software\Classes\.somw"
    ${EndIf}
    DeleteRegKey HKCU "Software\Classes\${PROJECT_TYPE}"
    !insertmacro Announce remove

    SetDetailsPrint textonly
    !include "${WORK}/remove.nsh"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
