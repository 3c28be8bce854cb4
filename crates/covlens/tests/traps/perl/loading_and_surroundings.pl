# Must preserve: %INC, the folders in @INC, free descriptors, `_`, `$.`, and DATA as a real file.
print "loaded: @{[ sort keys %INC ]}\n";
BEGIN { unshift @INC, 'nowhere' }
print "$INC[0] ", scalar( grep { ref } @INC ), " @INC[ 1 .. $#INC ]\n";
print __FILE__, " $0 ", ( caller() ? 'called' : 'main' ), "\n";
print "handlers: @{[ grep { $SIG{$_} } qw(__DIE__ __WARN__) ]}\n";
eval { require No::Such };
print $@, $! + 0, "\n";

open my $self, '<', $0 or die;
print 'descriptor ', fileno $self, "\n";
<$self> for 1 .. 3;
-d '/' or die;
if ($self) { print "line $. ", -d _ ? "folder\n" : "no folder\n" }

( $\, $,, $/, $" ) = ( '!', '-', 'e', '+' );
print 'at', tell DATA;
print scalar <DATA>;
seek DATA, 0, 0;
print scalar <DATA>;
__END__
some data
