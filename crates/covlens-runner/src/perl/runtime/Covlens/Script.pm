# Serves the main program through a source filter, since no search of @INC finds it.
package Covlens::Script;

# To be called while the switches are being compiled.
sub serve {
    my ($path) = @_;
    my ( $real_lines, $lines ) = Covlens::Sources::serve($path) or return;
    my $source = Covlens::Sources::find($path);
    my ( $add_filter, $read_line ) =
        Covlens::Native::functions( 'Filter::Util::Call', qw(real_import filter_read) );
    return Covlens::Sources::report( $source, 'this Perl has no Filter::Util::Call' )
        if !$add_filter;

    my $is_in_step = 1;
    my $exchange   = sub {
        my $status = $read_line->();
        return $status if $status <= 0 || !$is_in_step;
        if ( $_ ne shift @{$real_lines} ) {
            $is_in_step = 0;
            Covlens::Sources::report( $source, 'Perl did not read it from its start' );
            return $status;
        }

        # An edited text has its own number of lines. The two must meet at the end.
        while ( @{$real_lines} >= @{$lines} && @{$real_lines} ) {
            $read_line->();
            shift @{$real_lines};
        }
        $_ = join q{}, splice @{$lines}, 0, @{$lines} - @{$real_lines};
        return 1;
    };
    $add_filter->( $exchange, __PACKAGE__, 1 );
    return;
}

1;
