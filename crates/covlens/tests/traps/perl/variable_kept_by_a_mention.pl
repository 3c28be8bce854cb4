use strict;
use warnings;

package Noisy { sub DESTROY { print "destroyed\n" } }

my $closure;
{
    my $kept = bless {}, 'Noisy';
    $closure = sub {
        $kept if 0;
        return "called\n";
    };
}
print $closure->();
undef $closure;
print "done\n";
