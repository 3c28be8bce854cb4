# Borrows functions from the compiled part of a standard module, and leaves no trace of it.
package Covlens::Native;

# Returns references to the functions, or nothing if this Perl lacks the module.
sub functions {
    my ( $module, @names ) = @_;
    local ( $!, $@, $^W, $SIG{__DIE__} );
    return map { \&{"${module}::$_"} } @names if defined &{"${module}::$names[0]"};

    my @parts     = split /::/, $module;
    my @new_stash = first_missing_stash(@parts);
    boot( $module, @parts ) or return;
    my @functions = map { \&{"${module}::$_"} } @names;
    delete ${ $new_stash[0] }{ $new_stash[1] } if @new_stash;
    return @functions;
}

sub first_missing_stash {
    my @parts = @_;
    my $outer = 'main::';
    for my $part (@parts) {
        return ( \%{$outer}, "${part}::" ) if !exists ${$outer}{"${part}::"};
        $outer .= "${part}::";
    }
    return;
}

sub boot {
    my ( $module, @parts ) = @_;
    my $boot_loader = DynaLoader->can('boot_DynaLoader') or return;
    $boot_loader->('XSLoader') if !DynaLoader->can('dl_load_file');

    my $stem = join '/', 'auto', @parts, $parts[-1];
    for my $path ( map { ( "$_/$stem.so", "$_/$stem.bundle" ) } grep { ref eq q{} } @INC ) {
        defined Covlens::Files::content($path) or next;
        my $library = DynaLoader->can('dl_load_file')->( $path, 0 ) or next;
        my $symbol  = DynaLoader->can('dl_find_symbol')->( $library, 'boot_' . join '__', @parts );
        my $boot    = $symbol
            && DynaLoader->can('dl_install_xsub')->( "${module}::bootstrap", $symbol, $path );
        return $boot && eval { $boot->($module); 1 };
    }
    return;
}

1;
