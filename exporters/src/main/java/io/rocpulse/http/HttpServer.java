package io.rocpulse.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves routes from one thread. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    /** Left alone, the kernel buffers megabytes for each client that does not read, and charges them to us. */
    private static final int SEND_BUFFER_BYTES = 64 << 10;

    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());
    private final Router router;
    private final HttpCounters counters;
    private final Connections connections;
    private final Channel listener;

    /** @throws IOException with a message for the operator */
    public HttpServer(HttpOptions options, Map<String, Route> routes, HttpCounters counters) throws IOException {
        this.router = new Router(routes);
        this.counters = counters;
        this.connections = new Connections(thread.next(), counters);
        connections.limit(options.maxConnections(), options.idleTimeout());
        listener = bind(options.listen());
        LOG.info("listening on http://{}", new ListenAddress(options.listen().host(), port()));
    }

    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }

    private Channel bind(ListenAddress address) throws IOException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved()) {
            throw new IOException("cannot listen on " + address + ": no such host");
        }
        ChannelFuture bound = new ServerBootstrap()
                .group(thread)
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER_BYTES)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel client) {
                        welcome(client);
                    }
                })
                .bind(resolved)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(
                    "cannot listen on " + address + ": " + bound.cause().getMessage(), bound.cause());
        }
        return bound.channel();
    }

    private void welcome(Channel client) {
        connections.opened(client);
        client.pipeline()
                .addLast(
                        new HttpRequestDecoder(new HttpDecoderConfig()
                                .setMaxInitialLineLength(Router.MAX_LINE_BYTES)
                                .setMaxHeaderSize(Router.MAX_HEADER_BYTES)),
                        new HttpResponseEncoder(),
                        new Conversation(router, connections, counters, SEND_BUFFER_BYTES));
    }
}
