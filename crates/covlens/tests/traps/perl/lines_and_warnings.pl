# Must preserve: the line that Perl gives a statement of several lines, and that it finds nothing to warn of.
use strict;
use warnings;

sub here { print +( caller 0 )[2], ' '; return $_[0] }
my %h      = ( no => 0, yes => 1 );
my $object = bless {};

my @subs = (
    sub {
        $h{no} ||
            here(1);
    },
    sub {
        return $h{yes} ?
            here(1) :
            here(2);
    },
    sub {
        here(1) if $h{yes}
    },
    sub {
        if (@_) { here(0) }
        $object
            ->here;
        for (1) { }
        $object
            ->here
    },
    sub {
        here( {
            first  => 1,
            second => 2,
        } );
    },
    sub {
        eval { here(1) if $h{yes} };
        do { if ( $h{yes} ) { here(2) } };
        eval { here(3) while $h{no} };
        return;
    },
);
for my $sub (@subs) {
    my @list   = $sub->();
    my $scalar = $sub->();
}

sub replace {
    exec 'true';
    die 'not replaced';
}
print "\n";
