# Must preserve: what a sub or block yields when it ends in a loop, a modifier or nothing at all.
use strict;
use warnings;

sub context { wantarray ? 'list' : defined wantarray ? 'scalar' : print "void\n" }

my @subs = (
    sub { for (@_) { 1 } },
    sub { for (@_) { last if $_ } },
    sub { my $n = $_[0]; while ($n) { $n = undef } },
    sub { my $n = $_[0]; until ($n) { $n = 'done' } },
    sub { my $n = $_[0]; while (1) { last if $n++ } },
    sub { for ( my $n = $_[0]; $n; $n = '0' ) { } },
    sub { my %h = ( 0 => $_[0] ); while ( my $key = each %h ) { last if $h{$key} } },
    sub { my $n = $_[0]; $n-- while $n },
    sub { my $n = $_[0]; do { $n++ } until $n },
    sub { context() for @_ },
    sub { context() if $_[0] },
    sub { context() unless $_[0] },
    sub { $_[0] or context() if @_ },
    sub { return context() if $_[0] },
    sub { if ( !$_[0] ) { context() } },
    sub { unless ( $_[0] ) { context() } elsif ( $_[1] ) { 2 } },
    sub { if ( $_[0] ) { } },
    sub { if ( $_[0] ) { for (1) { } } },
    sub { { last if $_[0]; context() } },
    sub { $_[0] or return },
    sub { $_[0] and die "thrown\n" },
    sub { return ( context(), $_[0] ? ( 1, 2 ) : () ) },
    sub { my @all = ( 4, 5, 6 ); @all[ 0 .. $_[0] ] },
    sub { do { context() if $_[0] } },
    sub { eval { context() unless $_[0] } },
    sub { map { $_ if $_ } @_, 0 },
    sub { map { { value => $_ } } () },
    sub { join ',', map { ref } map { { %$_ } } { a => $_[0] } },
    sub { ref sub { { a => 1 } }->() },
    sub { ref sub { {} }->() },
    sub { my %h = ( a => 1 ); { %h } },
    sub { ; },
);

for my $index ( 0 .. $#subs ) {
    for my $argument ( 0, 1 ) {
        my @list   = eval { $subs[$index]->($argument) };
        my $scalar = eval { $subs[$index]->($argument) };
        eval { $subs[$index]->($argument); 1 };
        print "$index $argument: ", join( ' ', map { defined ? "'$_'" : 'undef' } @list, '|', $scalar ), "\n";
    }
}
