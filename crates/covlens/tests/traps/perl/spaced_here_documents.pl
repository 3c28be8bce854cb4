use strict;
use warnings;

sub choose {
    my ($flag) = @_;
    die << "END" if $flag > 1;
too high: $flag;
END
    return $flag ? << 'YES' : lc <<   "NO";
yes; $flag
YES
NO; $flag
NO
}

sub last_statement {
    my $shifted = 1 << 3;
    << "END";
shifted $shifted;
END
}

print eval { choose($_) } // $@ for 0 .. 2;
print last_statement();
