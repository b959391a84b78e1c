# What both Perl runners start with. The first arguments are the numbers of system calls.
sub fail { print STDERR "farhand-sandbox: $_[0]: $!\n"; exit 125 }
$! = 8, fail 'a 32-bit Perl' if length pack('p', undef) != 8;
my ($prctl, $capget, $capset, $unshare, $mount) = map { $_ + 0 } splice @ARGV, 0, 5;

# O_PATH: the file is only named, so even a device is left alone.
sub handle { sysopen my $handle, $_[0], 0x200000 or fail $_[0]; $handle }

sub start {
  delete $ENV{PERL_BADLANG};
  exec { $ARGV[0] } @ARGV;
  fail $ARGV[0];
}

# PR_SET_NO_NEW_PRIVS: no program gains privileges from here on.
syscall($prctl, 38, 1, 0, 0, 0) == 0 or fail 'prctl';
