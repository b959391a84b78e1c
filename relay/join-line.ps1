# The Windows invitation, which the hub fills in and folds into one line. The hash is what protects
# the script: the curl of older Windows ignores the pin.
& {
    $f = [IO.Path]::GetTempFileName();
    curl.exe PINNED_URL -o $f;
    $h = (Get-FileHash -LiteralPath $f).Hash;
    $s = [IO.File]::ReadAllText($f);
    Remove-Item -LiteralPath $f;
    if ($h -ne 'SCRIPT_HASH') { throw 'farhand: the invitation is spent or expired, or the download was altered (wrong SHA-256).' };
    & ([scriptblock]::Create($s))
}
