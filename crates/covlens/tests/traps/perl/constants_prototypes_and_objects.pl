# Must preserve: inlined constants, operands that a prototype cuts short, targets of assignments,
# how often an object is asked for its truth, and when it is destroyed.
use strict;
use warnings;
use feature qw(state signatures);
use B;

package Noisy {
    use overload bool => sub { print "asked\n"; $_[0]{truth} }, fallback => 1;
    sub new { my ( $class, $truth ) = @_; bless { truth => $truth }, $class }
    sub DESTROY { print "destroyed\n" }
}

sub OFF : prototype() { 0 }
sub SIZE : prototype() { 2 * 21 }
print B::svref_2object($_)->CvFLAGS & B::CVf_CONST ? "inlined\n" : "called\n" for \&OFF, \&SIZE;
print Missing::NAME if OFF;
OFF && print Missing::NAME;

sub twice : prototype($) { 2 * $_[0] }
sub run_block : prototype(&) { $_[0]->() }
sub describe { ref $_[0] }
print twice 0 || 4, ' ', ( twice 0 ? 'a' : 'b' ), "\n";
print run_block { 'block' };
my %options = ( a => 1 );
print ' ', ( describe { %options } ), "\n";
print {*STDOUT} "handle\n";

my ( @left, @right, $slot );
( @left ? @left : @right ) = ( 1, 2 );
( @left ? $left[0] : $slot ) = 'text';
( $slot ? $slot : $right[0] ) =~ s/t/T/;
( @left ? $slot : $right[1] )++;
push @{ @left ? $options{left} : ( $options{right} ||= [] ) }, 3;
sub slot : lvalue { $slot }
slot() .= '!';
$options{missing} //= $options{other} ||= 'filled';
print "@right $slot @{ $options{right} } $options{missing}\n";

sub ends_in_if { if ( $_[0] ) { undef $_[0]; print "after\n" } }
sub ends_in_modifier { print "not true\n" unless $_[0] }
sub chain { $_[0] || $_[0] && 'both' || 'neither' }
for my $truth ( 0, 1 ) {
    ends_in_if( my $first = Noisy->new($truth) );
    print ref ends_in_modifier( Noisy->new($truth) ), "\n";
    print ref chain( Noisy->new($truth) ), "\n";
}

sub counter ( $step = 1 ) { state $count = 10; return $count += $step }
counter();
print counter(5), "\n";

my $turns = 0;
AGAIN: for my $item (1) { $turns++ }
goto AGAIN if $turns < 3;
print "$turns ", join( ',', sort { $b <=> $a } 1 .. 3 ), "\n";
