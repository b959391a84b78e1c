# All that the login shell sees. It reads a newline, a #, a length of eight digits and a program.
# It passes through cmd, sh, fish and csh as one line, so it has no quotes and none of & | < > ^ % ! \
$stdin = [IO.BinaryReader]::new([Console]::OpenStandardInput());
$text = [Text.Encoding]::UTF8;
. ([scriptblock]::Create($text.GetString($stdin.ReadBytes($text.GetString($stdin.ReadBytes(10), 2, 8)))));
[Environment]::Exit(1)
