# Ties @INC, so that a folder of the project is served by us however it gets in there.
package Covlens::SearchPath;

my ( @entries, %may_hold_sources, $on_search );

sub install {
    ($on_search) = @_;
    @entries = map { stored($_) } @INC;
    tie @INC, __PACKAGE__;
    return;
}

# Objects do not outlast the end of the program, and a destructor may still load something.
sub remove {
    return if ref tied @INC ne __PACKAGE__;
    untie @INC;
    @INC = map { Covlens::Folder::is_folder($_) ? "$_" : $_ } @entries;
    return;
}

sub stored {
    my ($entry) = @_;
    return $entry if !defined $entry || ref $entry ne q{} || $entry eq q{} || is_tainted($entry);
    return $entry if !( $may_hold_sources{$entry} //= may_hold_sources($entry) );
    return Covlens::Folder::named($entry);
}

# Perl must still refuse to search such a folder.
sub is_tainted {
    my ($entry) = @_;
    return 0 if ${^TAINT} != 1;
    local ( $@, $SIG{__DIE__} );
    return !eval { kill 0 * length $entry; 1 };
}

# A relative path means another folder after each chdir.
sub may_hold_sources {
    my ($folder) = @_;
    return 1 if $folder !~ m{\A/};
    local ( $!, $^W );
    my $root = Covlens::Manifest::setting('root') . '/';
    my $real = Covlens::Files::real_path($folder) . '/';
    return index( $real, $root ) == 0 || index( $root, $real ) == 0;
}

sub TIEARRAY { return bless [], shift }
sub FETCH    { return $entries[ $_[1] ] }
sub EXISTS   { return exists $entries[ $_[1] ] }
sub DELETE   { return delete $entries[ $_[1] ] }
sub CLEAR    { return @entries = () }
sub POP      { return pop @entries }
sub SHIFT    { return shift @entries }
sub EXTEND   { return }

sub FETCHSIZE {
    $on_search->();
    return scalar @entries;
}

sub STORESIZE {
    my ( undef, $size ) = @_;
    return $#entries = $size - 1;
}

sub STORE {
    my ( undef, $index, $entry ) = @_;
    return $entries[$index] = stored($entry);
}

sub PUSH {
    my ( undef, @new ) = @_;
    return push @entries, map { stored($_) } @new;
}

sub UNSHIFT {
    my ( undef, @new ) = @_;
    return unshift @entries, map { stored($_) } @new;
}

sub SPLICE {
    my ( undef, $offset, $length, @new ) = @_;
    return splice @entries, $offset // 0, $length // @entries, map { stored($_) } @new;
}

1;
